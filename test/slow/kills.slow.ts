import { test } from 'vitest';
import { expectToSurviveKills } from '../support/runs.ts';
import { newHome } from '../support/workspace.ts';

test("30 kills at random moments change nothing in the paper's search", () =>
  expectToSurviveKills(newHome(), { strategy: 'paper' }, { kills: 30, lead: 2000 }));

test('20 kills at random moments change nothing in a memetic search', () =>
  expectToSurviveKills(newHome(), { strategy: 'memetic', patience: 1000 }, { kills: 20, lead: 100 }));
