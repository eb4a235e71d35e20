// The mine's strata, seams and grid, from a Strata.

// In this order: the grid's rows and columns, and the seams' inks.
uniform isampler2D samples;
uniform int starts[3];
// What survey.frag has drawn.
uniform isampler2D corners;
// The rock, veins, glow and veined of its Tables.
uniform isampler2D looks;
uniform int look_starts[4];
uniform int shift;
uniform ivec2 corner;
uniform int grid_shade;

out vec4 colour;

void main() {
    ivec2 point = PIXEL + corner, cell = point >> shift, parts = point - (cell << shift);
    ivec2 rest = (1 << shift) - parts;
    ivec3 first = texelFetch(corners, cell, 0).xyz, last = texelFetch(corners, cell + 1, 0).xyz;
    ivec2 left = first.xy * rest.y + texelFetch(corners, cell + ivec2(0, 1), 0).xy * parts.y;
    ivec2 right = texelFetch(corners, cell + ivec2(1, 0), 0).xy * rest.y + last.xy * parts.y;
    // A height may overflow here, but only its low bits are used.
    ivec2 blended = (left * rest.x + right * parts.x) >> (2 * shift);
    int height = blended.x & (STRATA_HEIGHTS - 1), seam = max(first.z, last.z);
    ivec3 rock = channels(word_at(looks, look_starts[0] + height)).rgb;
    if (seam != 0) {
        int deep = (seam >= PAINT_SEAM ? DEPTHS + 1 : 0) + blended.y;
        int veins = byte_at(looks, 4 * look_starts[1] + height);
        int share = byte_at(looks, 4 * look_starts[2] + deep)
            + ((byte_at(looks, 4 * look_starts[3] + deep) * veins) >> 8);
        rock = mixed(rock, channels(word_at(samples, starts[2] + seam)).rgb, share);
    }
    if (word_at(samples, starts[0] + point.y) + word_at(samples, starts[1] + point.x) != 0) {
        rock = mixed(rock, channels(GRID_INK).rgb, grid_shade);
    }
    colour = opaque(rock);
}
