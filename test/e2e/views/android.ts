import { expect, it } from 'vitest';

export const ANDROID_FILES = {
  'anr.txt': 'test/fixtures/art/anr-android14.txt',
  'logcat.txt': 'test/fixtures/art/logcat.txt',
  'app/src/main/java/com/example/shop/Gallery.kt': 'test/fixtures/art/Gallery.kt',
};

export function defineAndroidScenarios(trace) {
  async function open(name) {
    await trace.vscode.closeAllEditors();
    await trace.vscode.openWithGcLens(name);
    await trace.view.getByRole('heading', { level: 1, name }).waitFor();
  }

  it("shows a dump's young and full tracing throughput", async () => {
    await open('anr.txt');
    await expect
      .poll(async () => (await trace.rows(trace.grid('Young and full'))).slice(0, 2))
      .toEqual([
        { Figure: 'Tracing throughput, wall', Young: '90.0 MiB/s', Full: '120 MiB/s' },
        { Figure: 'Tracing throughput, CPU', Young: '100 MiB/s', Full: '600 MiB/s' },
      ]);
    await trace.expectAccessible();
  });

  it('leads from a thread that waits on the GC to its Kotlin source', async () => {
    await open('anr.txt');
    await trace.vscode.run('GC Lens: Show GC blocking profile');
    await trace.waitForText(trace.panel, /2 threads waiting on the GC/);
    await trace.link(/Gallery\.kt:6/).click();
    await trace.vscode.waitForCursor('Gallery.kt', 6);
  });

  it("shows a log's collections on the timeline, process by process", async () => {
    await open('logcat.txt');
    await trace.waitForText(trace.view.locator('.headline'), /4 GCs/);
    await trace.showTab('GC');
    await trace.waitForText(trace.panel, /only explicit collections and slow ones/);
    await expect
      .poll(() => trace.countPixels(trace.view.locator('.tracks'), '--category-GcCycle'))
      .toBeGreaterThan(100);
    await trace.view.getByRole('combobox', { name: 'Part of the file' }).selectOption({ index: 1 });
    await trace.waitForText(trace.view.locator('.headline'), /2 GCs/);
  });
}
