import './text.css';
import { Image } from 'lucide-react';
import { memo, type ReactNode, use } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { findMentions } from '../../platform/shared/mentions.js';
import { FileView } from '../files/file-view.js';
import { fileAt, TopicFiles } from '../files/topic-files.js';
import { Boundary } from '../parts/boundary.js';
import { Fold } from '../parts/fold.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Code } from './code.js';
import { markMentions, markupAsText } from './plugins.js';
import { isTooTangled } from './tangle.js';

/** Beyond this, parsing could hold the page up. */
const parsedCharacters = 16_000;

function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  const file = fileAt(use(TopicFiles), href);
  return file ? <FileView file={file} /> : <OutsideLink href={href}>{children}</OutsideLink>;
}

/** Only a file that Doorsill has is shown. Loading any other would tell its host who is reading, and what an agent knows. */
function Picture({ src, alt }: { src?: string; alt?: string }): ReactNode {
  const file = fileAt(use(TopicFiles), src);
  if (file) return <FileView file={file} label={alt} />;
  return (
    <OutsideLink href={src} className="image-link">
      <Image /> {alt || 'Image'}
    </OutsideLink>
  );
}

/** GitHub writes a pasted image as HTML, which stays text here. */
function TaggedImages({ text }: { text: string }): ReactNode {
  return use(TopicFiles).map((file) => text.includes(`src="${file.link}`) && <FileView key={file.id} file={file} />);
}

const components: Components = {
  a: Link,
  img: Picture,
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    return <Code text={text.trimEnd()} language={String(code.properties.className).match(/language-(.+)/)?.[1]} />;
  },
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
};

interface Props {
  text: string;
  /** The agents that a mention in it calls. Nobody else is highlighted. */
  callable?: string[];
}

export const Markdown = memo(function Markdown({ text, callable }: Props): ReactNode {
  const start = text.slice(0, parsedCharacters);
  const mentions = callable ? findMentions(text).filter(({ handle }) => callable.includes(handle)) : [];
  return (
    <div className="markdown">
      <Boundary fallback={<Code text={start} />}>
        {isTooTangled(start) ? (
          <Code text={start} />
        ) : (
          <ReactMarkdown
            remarkPlugins={[markupAsText, [markMentions, mentions], remarkGfm, remarkBreaks]}
            components={components}
          >
            {start}
          </ReactMarkdown>
        )}
      </Boundary>
      {start.includes('<img ') && <TaggedImages text={start} />}
      {text.length > start.length && (
        <Fold className="aside" summary={`${(text.length - start.length).toLocaleString()} more characters`}>
          <Code text={text.slice(start.length)} />
        </Fold>
      )}
    </div>
  );
});
