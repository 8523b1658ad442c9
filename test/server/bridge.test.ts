import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withPlainArrays, withTypedArrays } from '../../src-main/server/bridge.ts';

test('a reply crosses to the window with its curves packed, and comes out as it went in', () => {
  const curve = fc.array(fc.double(), { minLength: 64, maxLength: 80 });
  fc.assert(
    fc.property(curve, fc.jsonValue({ maxDepth: 3 }), (x, rest) => {
      const reply = { figures: [{ x, gappy: [...x, null] }], rest };
      const sent = structuredClone(withTypedArrays(reply));
      expect(sent.figures[0].x).toBeInstanceOf(Float64Array);
      expect(withPlainArrays(sent)).toEqual(reply);
    }),
  );
});
