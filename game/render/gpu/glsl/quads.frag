// A pixel of a sprite or a ribbon, premultiplied and tinted.

uniform isampler2D atlas;
uniform isampler2D profiles;
uniform bool marks;

flat in ivec4 keep;
flat in ivec4 wash;
flat in ivec4 source;
flat in ivec4 core;
flat in ivec3 first_cut;
flat in ivec3 second_cut;

out vec4 colour;

bool keeps(ivec3 cut, ivec2 pixel) {
    return cut.x * pixel.x + cut.y * pixel.y + cut.z >= 0;
}

int ribbon_at(ivec2 pixel) {
    if (!keeps(first_cut, pixel) || !keeps(second_cut, pixel)) return 0;
    ivec2 middle = pixel * FINE + FINE / 2;
    ivec2 apart = max(max(core.xy - middle, middle - core.zw), 0);
    // A GPU's square root is not exact, which along a straight would move a whole edge.
    float away = apart.x == 0 || apart.y == 0 ? float(apart.x + apart.y) : length(vec2(apart));
    float beyond = away - float(source.z);
    int steps = int(source.w == 2 ? abs(beyond) : max(beyond, 0.0)) / (FINE / STEPS_A_PIXEL);
    return word_at(profiles, min(source.x + steps, source.y));
}

void main() {
    ivec2 pixel = PIXEL;
    int texel = source.w == 0
        ? word_at(atlas, source.x + pixel.y * source.y + pixel.x)
        : ribbon_at(pixel);
    ivec4 plain = channels(texel), tinted = (plain * keep + plain.a * wash) >> 8;
    if (marks ? tinted.a <= 127 : texel == 0) discard;
    colour = marks ? vec4(0.0) : vec4(tinted) / 255.0;
}
