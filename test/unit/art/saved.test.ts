import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { detectFormat } from '../../../src/formats/registry';
import { open, text } from './open';

const encodeUtf16 = (file) => Buffer.from(`\ufeff${file}`, 'utf16le');

const SAVED = {
  CRLF: (file) => file.replaceAll('\n', '\r\n'),
  'CR CR LF': (file) => file.replaceAll('\n', '\r\r\n'),
  'UTF-16': encodeUtf16,
  'UTF-16, big-endian': (file) => encodeUtf16(file).swap16(),
  'a byte order mark': (file) => `\ufeff${file}`,
  'spaces for tabs': (file) => file.replaceAll('\t', '    '),
  'no-break spaces': (file) => file.replaceAll(' ', '\u00a0'),
  'text around it': (file) => `Is main in WaitingForGcToComplete? The GC freed little.\n\n${file}\nThanks!`,
  gzip: gzipSync,
};

describe.each(['anr-android14.txt', 'logcat.txt', 'systrace.txt'])('%s', (name) => {
  it.each(Object.keys(SAVED))('is the same with %s', async (form) => {
    expect((await open(SAVED[form](text(name)))).summary).toEqual((await open(text(name))).summary);
  });

  it('is the same wherever a chunk ends in it', async () => {
    const { summary } = await open(text(name));
    for (let inFirstChunk = 1; inFirstChunk < text(name).length; inFirstChunk += 211) {
      const padded = `${'\n'.repeat(2 ** 17 - inFirstChunk)}${text(name)}${'\n'.repeat(2 ** 18)}`;
      expect((await open(padded)).summary).toEqual(summary);
    }
  });
});

it('reads a dump quoted in a reply', async () => {
  const dump = text('anr-android14.txt');
  expect((await open(dump.replace(/^/gm, '> '))).summary).toEqual((await open(dump)).summary);
});

it("starts a bugreport on the worst process's dump, and names its log after it", async () => {
  const { info } = await open(text('logcat.txt') + text('anr-android14.txt') + text('traces-android8.txt'));
  expect(info.recordingTitles[info.part]).toMatch(/^com\.example\.shop \(4711\) · dump/);
  expect(info.recordingTitles).toContain('com.example.shop (4711) · log');
});

describe('a file with no ART data', () => {
  it.each([
    ['plain text', 'Could not enable tracing', /"Could not enable tracing"/],
    ['UTF-16 text', encodeUtf16('Could not enable tracing'), /"Could not enable tracing"/],
    ['a log', '--------- beginning of main\nI/Shop( 12): ready\n', /no GC data from ART/],
  ])('is refused as text when it is %s', async (_, bytes, message) => {
    await expect(open(bytes)).rejects.toMatchObject({ message: expect.stringMatching(message), isText: true });
  });

  it.each(['*version\n3\nclock=dual\n', 'SLOW\xf3\0 \0'])('is named if it is a method trace', async (start) => {
    await expect(open(Buffer.from(start, 'latin1'))).rejects.toThrow(/Android method trace/);
  });

  it('is no recording among the files of an archive', () => {
    const pprof = Buffer.from('0a04080110020a0408031004', 'hex');
    for (const head of [Buffer.from('\n\nBuild passed.\n'), pprof]) expect(detectFormat(head)).toBeUndefined();
  });
});
