export interface Progress {
  /** What is being done, as a phrase: "Downloading plik-lite". */
  stage: string;
  /** From 0 to 1; absent when the size of the work is unknown. */
  fraction?: number;
}

/** How a caller follows and stops long work. */
export interface Supervision {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}
