#version 100

attribute vec3 position;
attribute vec4 normal; // w: the depth, in sixteenths of a metre, plus 32
attribute vec4 colour;

uniform mat4 view_projection;
uniform vec4 eye;
uniform vec4 sun;
uniform vec4 moving_shadow_map;

varying mediump vec4 water; // a: the depth in metres
varying highp vec2 place;
varying highp vec3 to_eye;
varying highp vec3 from_focus;

void main() {
    water = vec4(colour.rgb / 255.0, (normal.w - 32.0) / 16.0);
    place = position.xz;
    to_eye = eye.xyz - position;
    vec2 under_sun = position.xz - sun.xz * position.y / sun.y;
    from_focus = vec3(under_sun - moving_shadow_map.xy, moving_shadow_map.w);
    gl_Position = view_projection * vec4(position, 1.0);
}
