// Apart from the readers, so that the editor can test a document without loading them.

export const GCTRACE_LINE = /gc \d+ @\d+\.\d+s \d+%/;

export const UNIFIED_LOG_LINE =
  /GC\(\d+\) (?:[YyO]: )?(?:Pause [A-Z]|Concurrent [A-Za-z]|(?:Garbage|Major|Minor) Collection \()|\[gc *\] Using [A-Z]/;

/** -XX:+PrintGC and -XX:+PrintGCDetails, until JDK 8. */
export const LEGACY_JVM_LOG_LINE =
  /\[(?:Full )?GC(?:--)? ?(?:\([A-Z][\w .]+(?:\(\))?\)|pause \(|\d+K->|\[(?:PSYoungGen|ParNew|DefNew)|[\d.]+: \[)/;
