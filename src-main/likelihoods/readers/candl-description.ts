// The YAML file that describes a data set in candl's format (Balkenhol et al., arXiv:2401.13433), as far as CMB-only
// band powers need it. Anything that would change the likelihood and is not implemented is refused.
import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf, UserError } from '../../foundation/errors.ts';
import type { Source } from './source.ts';

export const MAX_BANDS = 5000;

const name = z
  .string()
  .regex(/^[A-Za-z]\w{0,39}$/, 'expected a name of letters, digits and _')
  .refine((text) => !(text in {}));
const oneOrMany = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1));
const unsupported = z.literal([false, null], 'this is not supported').optional();

const transformation = z.discriminatedUnion(
  'Module',
  [
    z.object({ Module: z.literal('common.AberrationCorrection'), aberration_coefficient: z.number() }),
    z.object({
      Module: z.literal([
        'common.CalibrationSingleScalar',
        'common.CalibrationSingleScalarSquared',
        'common.PolarisationCalibrationDivision',
      ]),
      cal_param: name,
    }),
    z.object({
      Module: z.literal(['common.CalibrationAuto', 'common.CalibrationCross']),
      spec_param_dict: z.record(z.string(), z.array(name)),
      inverse_calibration: unsupported,
    }),
  ],
  'only aberration and calibrations that divide are supported, so use a CMB-only ("lite") data set',
);

const description = z.object({
  name: z.coerce.string().max(200).optional(),
  likelihood_form: z.literal('gaussian').optional(),
  band_power_file: z.string(),
  covariance_file: z.string(),
  window_functions_folder: z.string(),
  spectra_info: z
    .array(z.record(z.string().regex(/^(TT|TE|EE|BB) [\w.+-]+$/), z.int().min(1).max(MAX_BANDS)))
    .min(1)
    .transform((entries) => entries.flatMap((entry) => Object.entries(entry))),
  data_model: z.array(transformation).nullish(),
  priors: z
    .array(
      z.object({
        par_names: oneOrMany(name),
        central_value: oneOrMany(z.number()),
        prior_std: z.number().positive().optional(),
        prior_covariance: z.string().optional(),
      }),
    )
    .nullish(),
  blinding: unsupported,
  data_selection: unsupported,
  hartlap_correction: unsupported,
  beam_correlation_file: unsupported,
});

export type CandlDescription = z.infer<typeof description>;

export function readCandlDescription(source: Source, path: string): CandlDescription {
  const text = source.text(path).replace(/\r\n?/g, '\n');
  let value: unknown;
  try {
    value = parse(text, { logLevel: 'error' });
  } catch (error) {
    throw new UserError(
      `${path} is not valid YAML: ${messageOf(error).split('\n')[0].replace(/:$/, '')}. Correct it.`,
    );
  }
  const result = description.safeParse(value);
  if (result.success) return result.data;
  const [{ path: where, message }] = result.error.issues;
  throw new UserError(
    `${path}, at ${where.join('.') || 'its top'}: ${message}. The manual's page on data lists what is read.`,
  );
}
