import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CircleHelp,
  CircleMinus,
  CirclePlay,
  CircleSlash,
  CircleStop,
  CircleUser,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { EpicIssue, EpicSummary } from '../../client/index.js';
import { type ChildState, childStateWords, type EpicState } from '../../platform/shared/epic.js';
import type { Look, Tone } from '../parts/badge.js';

const childMarks: Record<ChildState, [Tone, LucideIcon]> = {
  blocked: ['muted', CircleDashed],
  queued: ['muted', Clock],
  working: ['busy', LoaderCircle],
  in_review: ['warn', CircleDot],
  taken: ['warn', CircleUser],
  parent: ['muted', CircleEllipsis],
  stopped: ['muted', CircleStop],
  failed: ['bad', CircleX],
  cancelled: ['muted', CircleSlash],
  skipped: ['muted', CircleMinus],
  done: ['good', CircleCheck],
};

export function childLook({ state }: Pick<EpicIssue, 'state'>): Look {
  return [childStateWords[state], ...childMarks[state]];
}

const epicLooks: Record<EpicState, Look> = {
  proposed: ['Proposed', 'warn', CircleHelp],
  running: ['Running', 'busy', CirclePlay],
  stopped: ['Stopped', 'muted', CircleStop],
  refused: ['Refused', 'bad', CircleAlert],
  ended: ['Ended', 'good', CircleCheck],
};

export function epicLook({ state, hold, trouble }: EpicSummary): Look {
  return state === 'running' && (hold ?? trouble) ? ['Held up', 'warn', CircleAlert] : epicLooks[state];
}
