// A pixel of a stroke, premultiplied.

uniform isampler2D images;

flat in ivec4 box;
flat in ivec4 source;
flat in int kind;

out vec4 colour;

void main() {
    colour = vec4(source) / 255.0;
    if (kind != 0) {
        // An image that is smaller than its box has its middle row and column repeated.
        ivec2 within = PIXEL - box.xy, size = source.yz;
        ivec2 texel = max(min(within, size / 2), within - (box.zw - size));
        vec4 straight = vec4(channels(word_at(images, source.x + texel.y * size.x + texel.x)));
        float alpha = (kind == 1 ? straight.a / 255.0 : 1.0) * colour.a;
        colour = vec4(straight.rgb / 255.0, 1.0) * alpha;
    }
}
