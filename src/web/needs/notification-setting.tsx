import { type ReactNode, useState } from 'react';
import { Section } from '../parts/section.js';
import { type NotificationState, notificationState, setNotifications } from './notifications.js';

const hindrances: Partial<Record<NotificationState, string>> = {
  blocked: "This browser blocks them for Doorsill. Allow them in the browser's settings for this site, and reload.",
  unsupported: 'This browser offers none here. They need a desktop browser, and https or localhost.',
};

export function NotificationSetting(): ReactNode {
  const [state, setState] = useState(notificationState);
  return (
    <Section
      title="Notifications"
      hint="While a tab of Doorsill is open and you are elsewhere, this browser tells you when you are needed."
    >
      {hindrances[state] ? (
        <p className="rows no-rows">{hindrances[state]}</p>
      ) : (
        <div className="segments">
          {(['off', 'on'] as const).map((choice) => (
            <button
              key={choice}
              aria-pressed={choice === state}
              onClick={() => void setNotifications(choice === 'on').then(setState)}
            >
              {choice}
            </button>
          ))}
        </div>
      )}
    </Section>
  );
}
