// The only file that calls native code. koffi checks neither types nor lengths, so `pointerTo` does.
import { existsSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import koffi from 'koffi';
import { UserError } from '../foundation/errors.ts';
import { openBlasPath } from '../foundation/installation.ts';
import type { Matrix, Reals } from './matrix.ts';

// Parallelism comes from the pool. OpenBLAS reads this as it loads, and only the main thread can set it.
if (isMainThread) process.env.OPENBLAS_NUM_THREADS = '1';

/** LAPACK overflows koffi's default stack. */
const STACK_BYTES = 8 * 1024 * 1024;

const gemm = (real: string): string =>
  `(int, int, int, int, int, int, ${real}, void*, int, void*, int, ${real}, void*, int)`;

const PROTOTYPES = {
  sgemm: `void scipy_cblas_sgemm${gemm('float')}`,
  dgemm: `void scipy_cblas_dgemm${gemm('double')}`,
  sgemv: 'void scipy_cblas_sgemv(int, int, int, int, float, void*, int, void*, int, float, void*, int)',
  dgemv: 'void scipy_cblas_dgemv(int, int, int, int, double, void*, int, void*, int, double, void*, int)',
  dtrsv: 'void scipy_cblas_dtrsv(int, int, int, int, int, void*, int, void*, int)',
  dtrsm: 'void scipy_cblas_dtrsm(int, int, int, int, int, int, int, double, void*, int, void*, int)',
  dpotrf: 'int scipy_LAPACKE_dpotrf_work(int, char, int, void*, int)',
  dgesdd: 'int scipy_LAPACKE_dgesdd(int, char, int, int, void*, int, void*, void*, int, void*, int)',
};

type Routines = Record<keyof typeof PROTOTYPES, (...parameters: (number | Reals)[]) => number>;

let routines: Routines | undefined;

export function openBlas(): Routines {
  if (routines) return routines;
  if (!existsSync(openBlasPath)) {
    throw new UserError(
      `OpenBLAS is missing (${openBlasPath}). Reinstall, or in a checkout run "npm run setup".`,
    );
  }
  koffi.config({ sync_stack_size: STACK_BYTES });
  const library = koffi.load(openBlasPath);
  const entries = Object.entries(PROTOTYPES).map(([name, prototype]) => [name, library.func(prototype)]);
  return (routines = Object.fromEntries(entries) as Routines);
}

/** The matrix's numbers, once it is certain that native code will stay inside them. */
export function pointerTo({ rows, columns, stride, values }: Matrix<Reals>, bytesPerNumber: number): Reals {
  if (values.BYTES_PER_ELEMENT !== bytesPerNumber) throw new TypeError('Matrices of mixed precision');
  if (stride < columns || (rows > 0 && (rows - 1) * stride + columns > values.length)) {
    throw new RangeError(`A ${rows} x ${columns} matrix runs past its ${values.length} numbers`);
  }
  return values;
}
