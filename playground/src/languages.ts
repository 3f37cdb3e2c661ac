// Highlighting, for the editor and the output. The colours are in styles/code.css.
import { typescriptLanguage } from '@codemirror/lang-javascript';
import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from '@codemirror/language';
import { tags } from '@lezer/highlight';

const KEYWORDS = new RegExp(`^(${[
  'alias break case const continue continuing default diagnostic discard do else enable false fn for if let loop',
  'override requires return struct switch true var while',
  'buffer flat highp in inout invariant layout out precision shared uniform static inline typedef sizeof',
].join(' ').replaceAll(' ', '|')})$`);
const TYPES = /^([fiu](16|32)|bool|u?int(\d+_t)?|float|void|char|[biu]?vec\d[fhiu]?|mat\d(x\d)?[fh]?|array|atomic|ptr|[iu]?sampler\w*|texture_\w+)$/;

/** WGSL's block comments nest. */
function comment(stream: StringStream, state: { depth: number }) {
  while (state.depth && !stream.eol()) {
    if (stream.match('*/')) state.depth--;
    else if (stream.match('/*')) state.depth++;
    else stream.next();
  }
  return 'comment';
}

function word(text: string, isCalled: boolean) {
  if (TYPES.test(text)) return 'typeName';
  if (KEYWORDS.test(text)) return 'keyword';
  return isCalled ? 'variableName.function' : null;
}

/** WGSL, GLSL and C are alike enough for one set of rules. */
export const shaderLanguage = StreamLanguage.define({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (!state.depth && stream.match('/*')) state.depth = 1;
    if (state.depth) return comment(stream, state);
    if (stream.match(/^\/\/.*/)) return 'comment';
    if (stream.match(/^"(\\.|[^"\\])*"/)) return 'string';
    if (stream.match(/^[@#]\w+/)) return 'meta';
    if (stream.match(/^\.?\d[\w.]*/)) return 'number';
    if (stream.match(/^\w+/)) return word(stream.current(), stream.peek() === '(');
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: '//' } },
});

export const scriptLanguage = typescriptLanguage;

export const highlighting = syntaxHighlighting(HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], class: 'token-keyword' },
  { tag: [tags.number, tags.bool, tags.null, tags.string], class: 'token-literal' },
  { tag: [tags.typeName, tags.function(tags.variableName), tags.function(tags.propertyName)], class: 'token-call' },
  { tag: tags.comment, class: 'token-comment' },
]));
