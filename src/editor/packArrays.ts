const ALIGNMENT_BYTES = 8;

type ArrayClass = new (buffer: ArrayBuffer, byteOffset: number, length: number) => ArrayBufferView;

function mapArrays(value: unknown, transform: (array: Uint8Array) => unknown): unknown {
  if (ArrayBuffer.isView(value)) return transform(value as Uint8Array);
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, transform));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, transform)]));
}

function getAlignedByteLength(array: ArrayBufferView): number {
  return Math.ceil(array.byteLength / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
}

/**
 * A copy of the message whose typed arrays share one buffer. VS Code counts a message's buffers in a single byte,
 * and corrupts a message that has more, as a viewport of 64 lanes does.
 */
export function packArrays(message: unknown): unknown {
  let totalBytes = 0;
  mapArrays(message, (array) => {
    totalBytes += getAlignedByteLength(array);
  });
  const packed = new Uint8Array(totalBytes);
  let offset = 0;
  return mapArrays(message, (array) => {
    packed.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
    const copy = new (array.constructor as ArrayClass)(packed.buffer, offset, array.length);
    offset += getAlignedByteLength(array);
    return copy;
  });
}
