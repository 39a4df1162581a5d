// Iterates over a file's lines with Node's own reader, and does nothing with them.
const { createReadStream } = require('node:fs');
const { createInterface } = require('node:readline');

let lines = 0;
createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity })
  .on('line', () => lines++)
  .on('close', () => console.log(lines, 'lines'));
