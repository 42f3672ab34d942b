import type { ReactNode } from 'react';

interface Props {
  href: string | null | undefined;
  className?: string;
  children: ReactNode;
}

/** Every address that came from outside goes through here. One that is not for the web or mail is only text. */
export function OutsideLink({ href, className, children }: Props): ReactNode {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return <span className={className}>{children}</span>;
  return (
    <a href={href} className={className} target="_blank" rel="noreferrer nofollow">
      {children}
    </a>
  );
}
