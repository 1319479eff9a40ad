#version 100
// Flattens shapes along the sun's rays onto a map of where shadows fall.

attribute vec3 position;
attribute vec4 normal; // w: the bone
attribute vec4 colour;

uniform vec4 sun;
// xy: the centre. Either z is 1 over the map's reach, or w is the distance that takes half its width:
// such a map is sharp at the centre and reaches for ever.
uniform vec4 moving_shadow_map;
uniform mat4 bones[8];

varying mediump vec4 tint;

void main() {
    vec3 world = (bones[int(normal.w)] * vec4(position, 1.0)).xyz;
    vec2 offset = world.xz - sun.xz * world.y / sun.y - moving_shadow_map.xy;
    float half_way = moving_shadow_map.w;
    float scale = half_way > 0.0 ? 1.0 / (length(offset) + half_way) : moving_shadow_map.z;
    tint = vec4(1.0);
    gl_Position = vec4(offset * scale, 0.0, 1.0);
}
