// Drives the packaged extension in real VS Code (desktop or code-server), as a user would.
import { provideVsix } from '../../../scripts/lib/vsix.mjs';
import { startBrowserSession, TIMEOUT_MS } from './browser.mjs';
import { selectTestHost, startDesktopSession } from './desktop.mjs';

const THEMES = {
  dark: { id: 'Dark Modern', label: 'Dark Modern', workbench: '.vs-dark' },
  light: { id: 'Light Modern', label: 'Light Modern', workbench: '.vs' },
  'high-contrast': { id: 'Default High Contrast', label: 'Dark High Contrast', workbench: '.hc-black' },
  'high-contrast-light': { id: 'Default High Contrast Light', label: 'Light High Contrast', workbench: '.hc-light' },
};

const ATTEMPT_MS = 3000;

async function retry(attempt) {
  for (const deadline = Date.now() + TIMEOUT_MS; ;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Workbench {
  constructor({ page, workspace, profile, settingsPath, readClipboard, close }) {
    this.page = page;
    this.workspace = workspace;
    this.profile = profile;
    /** The settings file that applies to settings of every scope. */
    this.settingsPath = settingsPath;
    this.readClipboard = readClipboard;
    this.close = close;
    /** The visible trace view. */
    this.view = page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
    this.input = page.locator('.quick-input-widget input');
  }

  /** A row of the open quick pick. */
  row(label) {
    return this.page
      .locator('.quick-input-list .monaco-list-row')
      .filter({ has: this.page.locator('.label-name').getByText(label, { exact: true }) })
      .first();
  }

  /** Types into the palette until it offers the row: commands and files are listed some time after the start. */
  #offer(text, label) {
    return retry(async () => {
      // An open palette does not list what has come since.
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.page.keyboard.press('F1');
      await this.input.fill(text, { timeout: ATTEMPT_MS });
      await this.row(label).waitFor({ timeout: ATTEMPT_MS });
    });
  }

  /** An editor that opens late takes the focus and closes the palette, so this too may need another attempt. */
  #choose(text, label) {
    return retry(async () => {
      await this.#offer(text, label);
      await this.row(label).click({ timeout: 2 * ATTEMPT_MS });
    });
  }

  /** Runs a command by its full title, such as "GC Lens: Show GC blocking profile". */
  async run(title) {
    await this.#choose(`>${title}`, title);
  }

  /** Opens a workspace file in its default editor, and waits for its tab. */
  async open(path) {
    const name = path.split('/').at(-1);
    await this.#choose(path, name);
    await this.tab(name).and(this.page.locator('.active')).first().waitFor();
  }

  /** Opens any workspace file in GC Lens, as "Open With" does. */
  async openWithGcLens(path) {
    await this.open(path);
    await this.run('View: Reopen Editor With...');
    await this.row('GC Lens').click();
  }

  tab(name) {
    return this.page.locator(`.tabs-container .tab[data-resource-name="${name}"]`);
  }

  /** Fills in and submits the input box that has this title. */
  async answer(title, text) {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  /** A line of a text editor, with its inlay hints. The editor draws spaces as no-break ones: match them with \s. */
  sourceLine(pattern) {
    return this.page.locator('.view-lines .view-line', { hasText: pattern });
  }

  /** Moves the pointer onto the text until its hover is up: a hover that is requested too early never appears. */
  async hoverOver(locator, expectedText) {
    const hover = this.page.locator('.monaco-hover:visible', { hasText: expectedText });
    await retry(async () => {
      await this.page.mouse.move(0, 0);
      await locator.hover({ position: { x: 12, y: 8 } });
      await hover.waitFor({ timeout: ATTEMPT_MS });
    });
    return hover;
  }

  lens(text) {
    return this.page.locator('.codelens-decoration a', { hasText: text }).first();
  }

  /** Submits the open or save dialog, once it has listed its first directory. */
  async chooseFile(title, path) {
    const heading = this.page.locator('.quick-input-title', { hasText: title });
    await heading.waitFor();
    await this.row('..').waitFor();
    await retry(async () => {
      if (await heading.isHidden()) return;
      await this.input.fill(path, { timeout: ATTEMPT_MS });
      await this.page.locator('.quick-input-widget .monaco-progress-container.active').waitFor({ state: 'hidden' });
      await this.input.press('Enter', { timeout: ATTEMPT_MS });
      await heading.waitFor({ state: 'hidden', timeout: ATTEMPT_MS });
    });
  }

  notification(text) {
    return this.page.locator('.notifications-toasts .notification-list-item', { hasText: text });
  }

  /** Waits until a text editor has the focus, with its cursor on this line of this file. */
  async waitForCursor(fileName, line) {
    await this.page.locator(`.editor-group-container.active .tab.active[data-resource-name="${fileName}"]`).waitFor();
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  async closeAllEditors() {
    await this.run('View: Close All Editors');
    await this.page.locator('.tabs-container .tab').first().waitFor({ state: 'detached' });
  }

  async setTheme(theme) {
    const { label, workbench } = THEMES[theme];
    await this.run('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).fill(label);
    await this.row(label).click();
    await this.page.locator(`.monaco-workbench${workbench}`).waitFor();
  }

  /** `title` is a command that reloads the window. */
  async reloadWindow(title = 'Developer: Reload Window') {
    await Promise.all([this.page.waitForEvent('load'), this.run(title)]);
    await this.waitForExtension();
  }

  /** Until then, a trace would open in the text editor. */
  async waitForExtension() {
    await this.page.locator('.monaco-workbench .statusbar').waitFor();
    await this.#offer('>GC Lens: Open sample trace', 'GC Lens: Open sample trace');
    await this.page.keyboard.press('Escape');
  }

  screenshot(path) {
    return this.page.screenshot({ path });
  }
}

/**
 * Options: `files` (workspace path → project path; the sample project if left out), `theme` (a key of THEMES), `width`,
 * `height`, `scale`, `settings`, `env`, and `askForTrust`, which starts in Restricted Mode. Call `close` when done.
 */
export async function launchVSCode({ files = { '.': 'media/sample' }, theme = 'dark', settings, ...options } = {}) {
  const startSession = (await selectTestHost()) === 'desktop' ? startDesktopSession : startBrowserSession;
  const session = await startSession({
    width: 1440,
    height: 900,
    scale: 1,
    ...options,
    files,
    vsix: provideVsix(),
    settings: {
      'workbench.colorTheme': THEMES[theme].id,
      'workbench.editor.enablePreview': false,
      'security.workspace.trust.startupPrompt': 'never',
      ...settings,
    },
  });
  const workbench = new Workbench(session);
  try {
    if (session.url) await session.page.goto(session.url);
    await workbench.waitForExtension();
  } catch (error) {
    await session.close();
    throw error;
  }
  return workbench;
}
