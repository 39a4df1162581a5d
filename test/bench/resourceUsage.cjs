// Preloaded into a measured Node process: writes its peak resident memory and CPU time to descriptor 3, as JSON.
const { writeSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

function writeUsage() {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const { user, system } = process.threadCpuUsage();
  const cpuMs = (userCPUTime + systemCPUTime) / 1000;
  writeSync(3, JSON.stringify({ peakBytes: maxRSS * 1024, cpuMs, mainThreadCpuMs: (user + system) / 1000 }));
}

if (isMainThread) process.on('exit', writeUsage);
