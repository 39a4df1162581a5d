/** pprof has no magic number, and the decoder accepts a truncated file silently. The top-level fields show both. */

const VARINT = 0;
const LENGTH_DELIMITED = 2;
const SAMPLE_TYPE_FIELD = 1;
/** A ValueType is two string indexes, each after a one-byte tag. */
const MAX_SAMPLE_TYPE_BYTES = 12;

/** The fields of profile.proto's Profile, by wire type. Field 13 may have either. */
const FIELDS_BY_WIRE_TYPE: Record<number, number[]> = {
  [VARINT]: [7, 8, 9, 10, 12, 13, 14, 15],
  [LENGTH_DELIMITED]: [1, 2, 3, 4, 5, 6, 11, 13],
};

export interface Framing {
  /** Where the last well-formed field ends. */
  endOffset: number;
  /** The field at `endOffset` is well-formed, but continues past the end of the bytes. */
  isTruncated: boolean;
  /** A sample type and a field of another number come before `endOffset`. */
  resemblesProfile: boolean;
}

export function scanFraming(bytes: Uint8Array): Framing {
  let [hasSampleType, hasOtherField, isTruncated, endOffset] = [false, false, false, 0];
  while (endOffset < bytes.length) {
    const [field, wireType] = [bytes[endOffset] >> 3, bytes[endOffset] & 7];
    if (!FIELDS_BY_WIRE_TYPE[wireType]?.includes(field)) break;
    let offset = endOffset + 1;
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80 && scale < 2 ** 70; scale *= 128) {
      byte = bytes[offset++] ?? 0;
      value += (byte & 0x7f) * scale;
    }
    if (field === SAMPLE_TYPE_FIELD && value > MAX_SAMPLE_TYPE_BYTES) break;
    if (wireType === LENGTH_DELIMITED) offset += value;
    isTruncated = offset > bytes.length;
    if (isTruncated) break;
    if (field === SAMPLE_TYPE_FIELD) hasSampleType = true;
    else hasOtherField = true;
    endOffset = offset;
  }
  return { endOffset, isTruncated, resemblesProfile: hasSampleType && hasOtherField };
}
