import { createContext, use } from 'react';

/** What can lie over any page. `menu` is the sidebar, on a phone. */
export type Overlay = 'search' | 'new-topic' | 'shortcuts' | 'menu';

export const OpenOverlay = createContext<(overlay: Overlay) => void>(() => undefined);

export const useOpenOverlay = (): ((overlay: Overlay) => void) => use(OpenOverlay);
