import type { Source } from '../format';
import type { Header } from './header';

/** Plain data, since it may cross threads. */
export interface DecodeJob {
  source: Source;
  header: Header;
  /** Where the generations to decode begin. A trace of the old format is one generation. */
  offsets: number[];
  /** The ticks of time 0. The old format finds its own. */
  originTicks: number;
}
