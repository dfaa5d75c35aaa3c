// A bundle of its own, loaded only when a server is really needed: the SDK takes longer to load than a command to run.
export { Connection } from "./connection";
export { writeRecord, writeRecordIfPossible } from "./records";
export { exitOnSignals } from "./processes";
