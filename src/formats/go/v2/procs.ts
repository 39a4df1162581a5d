import { NO_PROC } from '../../../model/spans';
import { LIMITS } from '../../limits';
import { ProcStatus } from './spec';
import type { Thread } from './thread';

/** No sequence number follows this one: an event must wait for the status that opens its generation. */
const AWAITING_STATUS = -2;

/** Which thread holds which P. A method that returns false has changed nothing: its event must wait. */
export class Procs {
  private readonly status = new Uint8Array(NO_PROC + 1);
  private readonly seq = new Int32Array(NO_PROC + 1).fill(AWAITING_STATUS);

  private readId(thread: Thread): number {
    const proc = thread.readUint();
    if (proc >= LIMITS.procs)
      throw thread.createParseError(`expected a P id below the limit of ${LIMITS.procs}, got ${proc}`);
    return proc;
  }

  /** Returns whether the thread turns out to hold the P. */
  applyStatus(thread: Thread): boolean {
    const proc = this.readId(thread);
    const status = thread.readUint();
    if (status !== ProcStatus.Abandoned || this.status[proc] !== ProcStatus.Syscall) this.status[proc] = status;
    this.seq[proc] = 0;
    if (status !== ProcStatus.Running && status !== ProcStatus.Syscall) return false;
    thread.proc = proc;
    return true;
  }

  start(thread: Thread): boolean {
    const proc = this.readId(thread);
    const seq = thread.readUint();
    if (this.status[proc] !== ProcStatus.Idle || seq !== this.seq[proc] + 1 || thread.proc !== NO_PROC) return false;
    this.status[proc] = ProcStatus.Running;
    this.seq[proc] = seq;
    thread.proc = proc;
    return true;
  }

  release(thread: Thread, status: ProcStatus): void {
    this.status[thread.proc] = status;
    thread.proc = NO_PROC;
  }

  steal(thief: Thread, threads: Map<number, Thread>): boolean {
    const proc = this.readId(thief);
    const seq = thief.readUint();
    const victim = threads.get(thief.readUint());
    if (this.status[proc] < ProcStatus.Syscall || seq !== this.seq[proc] + 1) return false;
    if (this.status[proc] === ProcStatus.Syscall && victim?.proc === proc) victim.proc = NO_PROC;
    this.status[proc] = ProcStatus.Idle;
    this.seq[proc] = seq;
    return true;
  }

  enterSyscall(thread: Thread): void {
    this.status[thread.proc] = ProcStatus.Syscall;
    this.seq[thread.proc] = thread.readUint();
  }

  leaveSyscall(thread: Thread): void {
    this.status[thread.proc] = ProcStatus.Running;
  }

  /** A system call that blocked can only end once its P has been stolen. */
  isInSyscall(thread: Thread): boolean {
    return thread.proc !== NO_PROC && this.status[thread.proc] === ProcStatus.Syscall;
  }
}
