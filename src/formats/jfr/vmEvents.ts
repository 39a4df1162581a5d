import type { TimedStack } from '../../model/hotspot';
import type { Trace } from '../../model/trace';
import type { CurrentEvent } from './currentEvent';
import { Kind, Slot } from './events';
import type { Layout } from './layout';

function readTimedStack(event: CurrentEvent, layout: Layout): TimedStack {
  return { startNs: event.startNs, endNs: event.endNs, stack: event.getStack(layout) };
}

/** The heap's configuration, the machine's load and leak samples. Only numeric flags are read, never a command line. */
export function handleVmEvent({ gcConfig, hotspot }: Trace, event: CurrentEvent, layout: Layout): void {
  const { values } = layout;
  const [first, second, third] = [values[Slot.A], values[Slot.B], values[Slot.C]];
  const timeNs = event.startNs;
  switch (layout.spec.kind) {
    case Kind.HeapConfiguration:
      if (first > 0) gcConfig.maxHeapBytes = first;
      break;
    case Kind.Collectors:
      if (first > 0) gcConfig.gcThreadCount = first;
      break;
    case Kind.PauseTarget:
      if (first > 0) gcConfig.pauseTargetNs = first * 1e6;
      break;
    case Kind.CpuCount:
      // A container's count is lower than its host's, and may come first.
      if (first > 0) gcConfig.cpuCount = Math.min(first, gcConfig.cpuCount ?? first);
      break;
    case Kind.NumericFlag: {
      const name = event.getText(values[Slot.Name]);
      if (name === 'G1HeapRegionSize' && first > 0) gcConfig.regionBytes = first;
      if (name === 'MetaspaceSize' && first > 0) hotspot.metaspaceThresholdBytes = first;
      break;
    }
    case Kind.Metaspace:
      hotspot.metaspaceBytes = Math.max(hotspot.metaspaceBytes ?? 0, first);
      break;
    case Kind.OldObject:
      hotspot.oldObjects.set(event.clock.timeNs(second), { stack: event.getStack(layout), bytes: Math.max(0, first) });
      break;
    case Kind.SystemGc:
      if (event.isInWindow) hotspot.explicitCalls.push(readTimedStack(event, layout));
      break;
    case Kind.GcLocker:
      if (event.isInWindow && first > 0) hotspot.lockerStalls.push(readTimedStack(event, layout));
      break;
    case Kind.CpuLoad:
      if (event.isInWindow) hotspot.cpuLoads.push({ timeNs, processFraction: first + second, machineFraction: third });
      break;
    case Kind.CpuThrottling:
      if (event.isInWindow) hotspot.cpuThrottling.push({ timeNs, periodCount: first, throttledCount: second });
  }
}
