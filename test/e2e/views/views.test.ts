// One VS Code serves all the views' scenarios, since starting one takes longer than most of them.

import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { launchVSCode } from '../harness/index.mjs';
import { ANDROID_FILES, defineAndroidScenarios } from './android';
import { defineFileScenarios } from './files';
import { defineJvmScenarios } from './jvm';
import { defineMarkupScenarios } from './markup';
import { defineNavigationScenarios } from './navigation';
import { definePageScenarios } from './pages';
import { defineProfileScenarios } from './profile';
import { defineThemeScenarios, THEME_FILES } from './themes';
import { defineTimelineScenarios } from './timeline';
import { TraceView } from './traceView';

const trace = new TraceView();
const scriptErrors = [];

beforeAll(async () => {
  trace.vscode = await launchVSCode({
    files: {
      '.': 'media/sample',
      'convoy.trace': 'test/fixtures/go/convoy-1.26.trace',
      'older.trace': 'test/fixtures/go/shop-1.22.trace',
      ...ANDROID_FILES,
      ...THEME_FILES,
      'g1.jfr': 'test/fixtures/jfr/jdk25-g1.jfr',
    },
  });
  trace.vscode.page.on('pageerror', ({ stack }) => stack?.includes('dist/webview.js') && scriptErrors.push(stack));
  await trace.vscode.run('View: Toggle Primary Side Bar Visibility');
});

afterEach(() => expect(scriptErrors.splice(0)).toEqual([]));
afterAll(() => trace.vscode?.close());

describe('the timeline', () => defineTimelineScenarios(trace));
describe('the profile', () => defineProfileScenarios(trace));
describe('the pages', () => definePageScenarios(trace));
describe('files', () => defineFileScenarios(trace));
describe('navigation', () => defineNavigationScenarios(trace));
describe('markup', () => defineMarkupScenarios(trace));
describe('a JVM', () => defineJvmScenarios(trace));
describe('half a window, in every theme', () => defineThemeScenarios(trace));
describe('Android', () => defineAndroidScenarios(trace));
