import { gunzipSync } from 'node:zlib';
import { readFixture } from '../formats/load';

export { open as openLog } from '../art/open';

export function readLogFixture(name) {
  const bytes = readFixture(`gclog/${name}`);
  return (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

export const mapLines = (text, format) => `${text.trimEnd().split('\n').map(format).join('\n')}\n`;
