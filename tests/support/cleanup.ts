// Vitest loads this before each test file, so its hook runs after the file's own.
import { afterAll } from "vitest";
import { removeScratchFolders } from "./scratch";

afterAll(removeScratchFolders);
