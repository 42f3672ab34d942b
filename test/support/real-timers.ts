import { afterAll, vi } from 'vitest';

// Files share a process, so none may leave its clock to the next.
afterAll(() => void vi.useRealTimers());
