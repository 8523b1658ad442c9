// The published data that the product knows: what each set is, where it comes from, and whom to credit.
import published from '../../resources/catalogue.json' with { type: 'json' };

/** Files by their paths, each with a checksum: "sha256:...", "md5:..." or "git-blob:...". */
export type Checksums = Record<string, string>;

export interface DownloadSource {
  /** "files": each is at `url` followed by its path. "archive" and "wheel": a path is the end of one inside. */
  form: 'files' | 'archive' | 'wheel';
  url?: string;
  /** In bytes, roughly. */
  size: number;
  files: Checksums;
}

export interface CatalogueEntry {
  id: string;
  title: string;
  description: string;
  /** The parts of the sky's data that it holds. Two sets that share one would count it twice. */
  measures: string[];
  terms: string;
  citations: string[];
  caveat?: string;
  testedOn: string;
  /** Tried in turn. */
  sources: DownloadSource[];
}

export interface Catalogue {
  datasets: CatalogueEntry[];
  sets: Record<string, string[]>;
}

export const CATALOGUE = published as unknown as Catalogue;
