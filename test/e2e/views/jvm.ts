import { expect, it } from 'vitest';

export function defineJvmScenarios(trace) {
  it("shows a young pause's phases for each of four workers, and leads to them on the timeline", async () => {
    await trace.open('g1.jfr');
    await trace.waitForText(trace.lanes, /Worker 0[\s\S]*Worker 1/);
    await trace.showTab('GC workers');
    await trace.expectAccessible();
    const fullRange = await trace.getVisibleRange();
    // The longest pause is a full collection, which has no worker data.
    await trace.waitForText(trace.panel, /leave out 3 pauses/);
    await trace.grid('Pauses').getByRole('link', { name: '0', exact: true }).click();
    await expect.poll(() => trace.getVisibleRange()).not.toBe(fullRange);
    await trace.waitForText(trace.panel, /G1 young/);
    const phases = trace.grid('Phases by worker');
    const getObjCopyRow = async () => (await trace.rows(phases)).find(({ Phase }) => Phase === 'ObjCopy') ?? {};
    await expect
      .poll(async () => Object.keys(await getObjCopyRow()).filter((title) => /^Worker \d$/.test(title)))
      .toHaveLength(4);
    await trace.expectAccessible();
    const pause = await trace.getVisibleRange();
    await phases.getByRole('link').first().click();
    await expect.poll(() => trace.getVisibleRange()).not.toBe(pause);
  });

  it('shows the sampled allocations as the GC profile of G1', async () => {
    await trace.open('g1.jfr');
    await trace.vscode.run('GC Lens: Show GC blocking profile');
    await trace.waitForText(trace.panel, /sampled allocations/);
    await trace.link(/GcWorkload\.java:\d+/).waitFor();
  });
}
