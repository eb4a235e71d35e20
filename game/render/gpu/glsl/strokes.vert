// Places one of the interface's strokes.

// Each stroke has 13 words: the box that shows, its whole box, its source and the kind of that.
uniform isampler2D words;

flat out ivec4 box;
// A colour, premultiplied; or an image's first texel, width, height and opacity.
flat out ivec4 source;
// 0 for a colour, 1 for an image, and 2 for an image whose alpha means nothing.
flat out int kind;

ivec4 four(int at) {
    return ivec4(
        word_at(words, at), word_at(words, at + 1), word_at(words, at + 2), word_at(words, at + 3));
}

void main() {
    int at = 13 * (gl_VertexID / 6);
    ivec4 shown = four(at);
    box = four(at + 4);
    source = four(at + 8);
    kind = word_at(words, at + 12);
    gl_Position = corner_of(gl_VertexID, shown.xy, shown.xy + shown.zw, 0.5);
}
