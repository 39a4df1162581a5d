/** Whether a Java thread of this name belongs to Flight Recorder, not to the program. */
export function isRecorderThreadName(name: string): boolean {
  return /^JFR (Periodic Tasks|Recorder Thread|Recording Scheduler|Shutdown Hook|Event Stream)/.test(name);
}
