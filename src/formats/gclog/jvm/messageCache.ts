import type { StringId, StringTable } from '../../../model/strings';
import { copyString } from '../../text';
import { Char, type TextCursor } from '../cursor';
import { PackedText } from '../packedText';
import { findMessageEnd } from './figures';
import { type Message, parseMessage } from './messages';

/** JDK 11 puts timestamps in some messages, and corrupt lines are all different. */
const MAX_CACHED_MESSAGES = 4096;
const MAX_MESSAGE_CHARACTERS = 200;

export interface InternedMessage extends Message {
  nameId: StringId;
  kindId: StringId;
  causeId: StringId;
}

interface CacheEntry {
  message: InternedMessage;
  text: PackedText;
  /** What came next the last time, after a line without figures and after one with them. */
  successors: (CacheEntry | undefined)[];
}

/** Collections repeat one sequence of messages, so the next is predicted: that needs no string and no hash. */
export class MessageCache {
  private readonly entries = new Map<string, CacheEntry>();
  private successors: CacheEntry['successors'] = [undefined, undefined];
  private successorIndex = 0;

  constructor(private readonly strings: StringTable) {}

  /** Advances `cursor` to the end of the message. */
  read(cursor: TextCursor, lineEnd: number): InternedMessage {
    const { bytes, position: start } = cursor;
    const limit = Math.min(lineEnd, start + MAX_MESSAGE_CHARACTERS);
    let entry = this.successors[this.successorIndex];
    if (
      !entry?.text.isAt(cursor, start) ||
      findMessageEnd(bytes, start + entry.text.length, limit) !== start + entry.text.length
    ) {
      entry = this.getEntry(cursor, findMessageEnd(bytes, start, limit) - start);
      this.successors[this.successorIndex] = entry;
    }
    cursor.position = start + entry.text.length;
    this.successors = entry.successors;
    this.successorIndex = cursor.peek() === Char.Space ? 1 : 0;
    return entry.message;
  }

  private getEntry(cursor: TextCursor, length: number): CacheEntry {
    const slice = cursor.text.slice(cursor.position, cursor.position + length);
    const known = this.entries.get(slice);
    if (known) return known;
    const text = copyString(slice);
    const { type, name, kind, cause, collector, isEvacuationFailure } = parseMessage(text.trimEnd());
    const [nameId, kindId, causeId] = [name, kind, cause].map((part) => this.strings.intern(part ?? ''));
    const message = { type, name, kind, cause, collector, isEvacuationFailure, nameId, kindId, causeId };
    const entry = { message, text: new PackedText(length), successors: [undefined, undefined] };
    entry.text.capture(cursor, cursor.position, length);
    if (this.entries.size === MAX_CACHED_MESSAGES) this.entries.clear();
    this.entries.set(text, entry);
    return entry;
  }
}
