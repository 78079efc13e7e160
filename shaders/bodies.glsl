// Where each particle is drawn, and where a ray meets it. engine/raster/splat.cu and bird.hpp must agree.

bool is_lit(Sphere sphere) { return sphere.radius < 0 || (!is_isolated() && (sphere.tag & 3u) >= neighbour); }

// In eye space. Round an isolated selection, the others shrink so that its neighbours can be seen.
vec4 drawn_sphere(Sphere sphere) {
  vec4 shrink = vec4(0.2, 0.3, 0.62, 0.9);
  float radius = abs(sphere.radius) * radius_scale * (is_isolated() ? dot(shrink, vec4(equal(uvec4(sphere.tag & 3u), uvec4(0, 1, 2, 3)))) : 1);
  vec3 centre = to_eye(vec3(sphere.x, sphere.y, sphere.z));
  return vec4(centre, max(radius, (BIRDS != 0 ? 3 : 0.75) * pixel_size(-centre.z)));  // never too small to hit a pixel
}

// A corner of a square that faces the camera, and is just large enough to hide the ball.
vec4 corner_before(vec4 ball, vec2 corner) {
  vec3 forward = sight_to(ball.xyz);
  vec3 right = normalize(cross(forward, vec3(0, 1, 0)));
  return project(ball.xyz + (right * corner.x + cross(right, forward) * corner.y - forward) * ball.w);
}

struct Hit {
  bool found;
  vec3 point, normal;
};

// A ray that misses is given the nearest point of the rim.
Hit meet_sphere(Ray ray, vec4 ball) {
  vec3 across = miss_of(ray, ball.xyz) / ball.w;
  float inside = 1 - dot(across, across);
  vec3 normal = across - ray.direction * sqrt(max(inside, 0.0));
  return Hit(inside >= 0, ball.xyz + normal * ball.w, normal);
}

// The part of a ray inside some planes: w is how far along it enters or leaves, and xyz the normal there.
void clip_span(inout vec4 enter, inout vec4 leave, vec3 normal, vec3 origin, vec3 direction) {
  float rate = dot(normal, direction);
  float crossing = (1 - dot(normal, origin)) / (rate == 0 ? 1e-20 : rate);
  enter = rate < 0 && crossing > enter.w ? vec4(normal, crossing) : enter;
  leave = rate >= 0 && crossing < leave.w ? vec4(-normal, crossing) : leave;
}

Hit meet_bird(Ray ray, vec4 ball, uint packed_heading) {
  vec3 heading = normalize(vec3(uvec3(packed_heading) >> uvec3(0, 10, 20) & 1023u) - 511);
  vec3 wing = normalize(cross(wings_across.xyz + vec3(1e-3, 0, 0), heading));
  mat3 frame = mat3(view) * mat3(heading, wing, cross(heading, wing));
  vec3 miss = miss_of(ray, ball.xyz);
  vec3 origin = miss * frame / ball.w, direction = ray.direction * frame;
  vec4 enter = vec4(0, 0, 1, -1e30), leave = vec4(0, 0, 1, 1e30), enter_wedge = enter, leave_wedge = leave;
  for (int face = 0; face < 4; ++face)
    clip_span(enter, leave, vec3(1, (face & 1) != 0 ? 2.43 : -2.43, (face & 2) != 0 ? 5.2 : -5.2), origin, direction);
  for (int face = 0; face < 2; ++face)
    clip_span(enter_wedge, leave_wedge, vec3(3.33, face != 0 ? 1.9 : -1.9, 0), origin + vec3(0.6, 0, 0), direction);
  enter = enter_wedge.w <= enter.w && enter.w < leave_wedge.w ? leave_wedge : enter;
  return Hit(enter.w < leave.w && dot(origin, origin) <= 1,
             ball.xyz + miss + ray.direction * ball.w * clamp(enter.w, -1.0, 1.0), frame * normalize(enter.xyz));
}

Hit meet_body(Ray ray, vec4 ball, uint index) {
#if BIRDS
  return meet_bird(ray, ball, headings[index]);
#else
  return meet_sphere(ray, ball);
#endif
}
