import { expect, test } from 'vitest';
import { buildCompileArguments } from '../../../src/source/escape/compiler';
import { countCommonSuffix, getPathKey, hasPathPrefix, isLocalAbsolute } from '../../../src/source/lookup/paths';
import { getRecordingStem } from '../../../src/text/recordingNames';

test.each([
  ['win32', 'C:\\Users\\Dev\\main.go', 'c:/users/dev/main.go', true],
  ['win32', 'C:\\main.go', 'D:\\main.go', false],
  ['darwin', '/Users/Dev/main.go', '/users/dev/main.go', true],
  ['linux', '/home/Dev/main.go', '/home/dev/main.go', false],
])('on %s, whether %s and %s are one file is %s', (platform, one, other, expected) => {
  expect(getPathKey(one, platform) === getPathKey(other, platform)).toBe(expected);
});

test.each([
  ['win32', 'C:/app/main.go', true],
  ['win32', '/app/main.go', false],
  ['win32', 'C:main.go', false],
  ['darwin', '/app/main.go', true],
  ['darwin', 'C:/app/main.go', false],
])('on %s, whether %s is absolute is %s', (platform, path, expected) => {
  expect(isLocalAbsolute(path, platform)).toBe(expected);
});

test('case is ignored only if a path has a drive letter', () => {
  expect(countCommonSuffix('C:/ci/Shop/main.go', '/home/shop/main.go')).toBe(2);
  expect(countCommonSuffix('/ci/Shop/main.go', '/home/shop/main.go')).toBe(1);
  expect(hasPathPrefix('C:/Build/main.go', 'c:/build')).toBe(true);
  expect(hasPathPrefix('C:/Builder/main.go', 'c:/build')).toBe(false);
  expect(hasPathPrefix('/Build/main.go', '/build')).toBe(false);
});

test("a companion's stem is found in a Windows path", () => {
  expect(getRecordingStem('C:\\a.trace\\RUN.TRACE.GZ')).toBe('C:\\a.trace\\RUN');
});

test.each([
  ['win32', 'NUL'],
  ['darwin', '/dev/null'],
])('on %s, escape analysis compiles to %s', (platform, expected) => {
  expect(buildCompileArguments('a_test.go', platform).join(' ')).toBe(
    `test -c -vet=off -gcflags=-m=2 -o ${expected} .`,
  );
});
