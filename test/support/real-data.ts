import { join } from 'node:path';
import { beforeEach, describe } from 'vitest';

const root = process.env.PRIMORDIA_TEST_DATA;

/** A path under the folder of published data that PRIMORDIA_TEST_DATA names. */
export const realData = (...parts) => join(root, ...parts);

/** A path under the folder of reference inputs that lies beside it. */
export const referenceData = (...parts) => join(root, '..', 'reference', ...parts);

/** Tests on published data. Without it they skip and say why, unless PRIMORDIA_REQUIRE_DATA makes that a failure. */
export function describeWithRealData(name, defineTests) {
  if (root) return describe(name, defineTests);
  const reason = 'PRIMORDIA_TEST_DATA does not name a folder of published data';
  if (process.env.PRIMORDIA_REQUIRE_DATA) throw new Error(`"${name}" cannot run: ${reason}`);
  return describe(name, (test) => {
    beforeEach(({ skip }) => skip(reason));
    test('needs published data', () => {
      throw new Error(reason);
    });
  });
}
