// Covers the whole part.

void main() {
    gl_Position = corner_of(gl_VertexID, part.xy, part.xy + part.zw, depth_of(0));
}
