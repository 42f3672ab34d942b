import { createContext, use } from 'react';

interface Me {
  handle: string | null;
  admin: boolean;
}

export const MeContext = createContext<Me>({ handle: null, admin: false });

export const useMe = (): Me => use(MeContext);
