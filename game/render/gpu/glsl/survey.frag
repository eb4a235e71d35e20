// One corner of the ground's cells: its height, and in the mine its depth in a seam and that seam.
// It repeats the _survey of scene/relief.py and of scene/strata.py.

uniform bool is_mine;
uniform int octaves;
// These three hold the Octaves: square and key; within and rise; across and down.
uniform uvec3 squares[MOST_OCTAVES];
uniform vec3 withins[MOST_OCTAVES];
uniform vec4 steps[MOST_OCTAVES];
uniform vec2 home;
// The rest are those of Facets, and the map of seams.
uniform int base;
uniform vec3 slope;
uniform ivec2 block;
uniform vec3 within;
uniform isampler2D seams;
uniform ivec2 blocks;

out ivec4 corner;

uint scrambled(uvec2 point, uint key) {
    uint bits = point.x * 0x2545F491u + point.y * 0x1B873593u + key;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    return (bits ^ (bits >> 13)) * 0x297A2D39u;
}

float tilt(uvec2 square, uint key, vec2 at, vec2 end) {
    uint bits = scrambled(square + uvec2(end), key * 0x632BE5ABu);
    return dot((vec2(uvec2(bits >> 12, bits >> 20) & 0xFFu) - 127.5) / 128.0, at - end);
}

float hill(uvec2 square, uint key, vec2 at) {
    vec2 eased = at * at * (3.0 - 2.0 * at);
    return mix(
        mix(tilt(square, key, at, vec2(0, 0)), tilt(square, key, at, vec2(1, 0)), eased.x),
        mix(tilt(square, key, at, vec2(0, 1)), tilt(square, key, at, vec2(1, 1)), eased.x),
        eased.y);
}

float roll(uvec2 point, uint key) {
    return float(scrambled(point, key) >> 16) / 65535.0;
}

float facet(uvec2 square, uint key, vec2 at) {
    float first = roll(square, key), last = roll(square + 1u, key);
    float between = roll(square + (at.x > at.y ? uvec2(1, 0) : uvec2(0, 1)), key);
    return first + (between - first) * max(at.x, at.y) + (last - between) * min(at.x, at.y);
}

// The depth, and the seam.
ivec2 seam_at(vec2 point) {
    ivec2 cell = block + ivec2(floor(point));
    if (any(lessThan(cell, ivec2(1))) || any(greaterThanEqual(cell, blocks - 1))) return ivec2(0);
    vec2 at = fract(point);
    vec2 weights[3] = vec2[](
        (1.0 - at) * (1.0 - at) / 2.0, 0.75 - (at - 0.5) * (at - 0.5), at * at / 2.0);
    float depth = 0.0, heaviest = 0.0;
    int seam = 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            int found = byte_at(seams, (cell.y + y - 1) * blocks.x + cell.x + x - 1);
            float weight = found > 0 ? weights[x].x * weights[y].y : 0.0;
            depth += weight;
            seam = weight > heaviest ? found : seam;
            heaviest = max(heaviest, weight);
        }
    }
    return ivec2(min(depth, 1.0) * float(DEPTHS), seam);
}

void main() {
    vec2 cell = vec2(PIXEL);
    float facets = 0.0;
    int hills = 0;
    for (int i = 0; i < octaves; i++) {
        vec2 point = withins[i].xy + cell.x * steps[i].xy + cell.y * steps[i].zw;
        uvec2 square = squares[i].xy + uvec2(ivec2(floor(point)));
        uint key = squares[i].z;
        if (is_mine) {
            facets += withins[i].z * (facet(square, key, fract(point)) - 0.5);
        } else {
            float lift = hill(square, key, fract(point)) - hill(uvec2(0), key, home);
            hills += int(withins[i].z * lift);
        }
    }
    corner = ivec4(hills, 0, 0, 0);
    if (is_mine) {
        int height = base + int(floor(slope.x + dot(slope.yz, cell) + facets));
        corner.xyz = ivec3(height + int(height < 0), seam_at(within.xy + cell * within.z));
    }
}
