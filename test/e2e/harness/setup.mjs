// Runs once before the end-to-end tests, so that no test's time limit covers an installation.
import { provideChromium, provideCodeServer, provideGo } from '../../../scripts/lib/tools.mjs';
import { provideVsix } from '../../../scripts/lib/vsix.mjs';
import { selectTestHost } from './desktop.mjs';

export async function setup() {
  if ((await selectTestHost()) === 'code-server') {
    provideChromium();
    provideCodeServer();
  }
  provideGo();
  provideVsix();
}
