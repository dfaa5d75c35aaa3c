/** Whether a process exists, whoever owns it. Signal 0 only asks. */
export function isRunning(processId: string): boolean {
  try {
    return process.kill(Number(processId), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
