import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useLocation } from 'wouter';
import { type Need, summarise } from '../../platform/shared/needs.js';
import { readStored, store } from '../data/stored.js';
import { topicName } from '../parts/topic-name.js';
import { openNeedsQuery } from './open-needs.js';

/** `blocked` is the person's choice in the browser's own settings, which a page cannot undo. */
export type NotificationState = 'on' | 'off' | 'blocked' | 'unsupported';

const gatherMs = 2000;
const mostRemembered = 10_000;

export function notificationState(): NotificationState {
  // Android shows only a service worker's.
  if (!isSecureContext || !('Notification' in window) || navigator.userAgent.includes('Android')) return 'unsupported';
  if (Notification.permission === 'denied') return 'blocked';
  return Notification.permission === 'granted' && readStored('notifies', false) ? 'on' : 'off';
}

export async function setNotifications(isWanted: boolean): Promise<NotificationState> {
  store('notifies', isWanted);
  if (isWanted) await Notification.requestPermission();
  return notificationState();
}

/** Returns the needs that no tab of this browser has seen yet, and marks them as seen for all. */
function takeUnseen(needs: Need[]): Need[] {
  const seen = new Set(readStored<string[]>('seen-needs', []));
  const unseen = needs.filter(({ key }) => !seen.has(key));
  if (unseen.length > 0) store('seen-needs', [...seen, ...unseen.map(({ key }) => key)].slice(-mostRemembered));
  return unseen;
}

function notify(needs: Need[], open: (path: string) => void): void {
  const [first] = needs;
  if (!first || notificationState() !== 'on') return;
  const { title, path } = summarise(needs);
  const lines = needs.slice(0, 3).map(({ topic, detail }) => (topic ? `${topicName(topic.name)}: ${detail}` : detail));
  // With the tag, two tabs that find the same news at the same moment show it once.
  const notification = new Notification(title, { body: lines.join('\n'), tag: first.key });
  notification.addEventListener('click', () => {
    window.focus();
    open(path);
    notification.close();
  });
}

/** Tells of each burst of new needs that comes while the person is elsewhere. */
export function useNotifications(): void {
  const { data: needs } = useQuery(openNeedsQuery);
  const [, navigate] = useLocation();
  useEffect(() => {
    if (!needs) return undefined;
    if (document.hasFocus()) takeUnseen(needs);
    const timer = setTimeout(() => notify(takeUnseen(needs), navigate), gatherMs);
    return () => clearTimeout(timer);
  }, [needs, navigate]);
}
