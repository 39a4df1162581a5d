/** What the JVM and Android share: Java's frames and threads. */

import type { RuntimePlugin } from '../analysis/plugin';
import { ColorCategory } from '../api/colorCategory';
import type { Frame, FrameOrigin } from '../api/frame';

const JAVA_PLATFORM = /^(javax?|jdk|sun|com\.sun|kotlin|scala|android|com\.android\.internal|dalvik|libcore)\./;
const JAVA_LIBRARIES =
  /^(androidx|kotlinx|jakarta|okhttp3|okio|reactor|io\.(netty|grpc|reactivex)|com\.(google\.common|fasterxml)|org\.(apache|springframework|eclipse|hibernate|junit|gradle))\./;

function classifyJavaFrame({ function: name }: Frame): FrameOrigin {
  if (JAVA_PLATFORM.test(name) || !name.includes('.')) return 'runtime';
  return JAVA_LIBRARIES.test(name) ? 'library' : 'own';
}

export const JAVA_TRAITS = {
  terms: { track: 'thread', groupKey: 'Name', heapLimit: 'committed', lostTime: 'Lost to GC' },
  hasNamedTracks: true,
  categoryNames: { [ColorCategory.Sync]: 'locks and parking' },
  classifyFrame: classifyJavaFrame,
  isRuntimeInternal: () => false,
  lockFunction: /^java\.util\.concurrent\.locks\.\w*Lock(\$\w+)?\.(lock|readLock|writeLock)/,
} satisfies Partial<RuntimePlugin>;
