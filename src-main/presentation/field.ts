/** One setting, described once for the YAML file, the flag and the form. */
export interface Field {
  key: string;
  label: string;
  help: string;
  /** The form's section. */
  group: string;
  /** `range` is [low, high]; `choices` and `texts` are lists of strings; `constants` maps names to numbers. */
  kind: 'text' | 'texts' | 'number' | 'integer' | 'range' | 'switch' | 'choice' | 'choices' | 'constants';
  options?: readonly string[];
  /** Bounds on a number, or on both ends of a range. */
  min?: number;
  max?: number;
  /** Absent if the setting may be left out. */
  default?: unknown;
  /** It matters only while these other settings have these values. */
  onlyIf?: Record<string, string>;
}

export const appliesTo = ({ onlyIf = {} }: Pick<Field, 'onlyIf'>, values: Record<string, unknown>): boolean =>
  Object.entries(onlyIf).every(([key, value]) => values[key] === value);
