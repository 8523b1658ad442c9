/** Splits a label such as "ln A_s" into plain parts, at even positions, and the subscripts between them. */
export const subscriptParts = (label: string): string[] => label.split(/(?<=\p{L})_([\p{L}\d*]+)/u);

/** XML has no way to write control characters, and those for private use are kept for marking subscripts. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\p{Co}\uFFFE\uFFFF]+/gu, ' ');
