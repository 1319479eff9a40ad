#version 100
// Unlit and see-through: dust, sparks, skid marks and markers.

attribute vec3 position;
attribute vec4 normal; // w: the layer, as in ground.vert
attribute vec4 colour;

uniform mat4 view_projection;

varying mediump vec4 tint;

const float LAYER_DEPTH = 6.0 / 65536.0;

void main() {
    tint = vec4(colour.rgb / 255.0, 1.0) * colour.a / 255.0;
    gl_Position = view_projection * vec4(position, 1.0);
    gl_Position.z -= normal.w * LAYER_DEPTH * gl_Position.w;
}
