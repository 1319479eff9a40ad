#version 100
// Positions are directions, so the sky stays infinitely far away.

attribute vec3 position;
attribute vec4 normal;
attribute vec4 colour;

uniform mat4 view_projection;

varying mediump vec4 tint;

void main() {
    tint = vec4(colour.rgb / 255.0, 1.0) * colour.a / 255.0;
    gl_Position = view_projection * vec4(position, 0.0);
    gl_Position.z = gl_Position.w * 0.999995;
}
