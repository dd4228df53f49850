// Reads the volumes of an overlap query.

vec3 vector_at(uint word) { return uintBitsToFloat(words_at(word)); }

QueryVolume volume_at(uint number) {
  uint word = number * VOLUME_WORDS;
  ivec3 cell = ivec3(words_at(word));
  return QueryVolume(Position(Int3(cell.x, cell.y, cell.z), vector_at(word + 3)),
                     Quat(vector_at(word + 6), uintBitsToFloat(words[word + 9])),
                     vector_at(word + 10), uintBitsToFloat(words[word + 13]), words[word + 14],
                     SdfRef(words[word + 15], words[word + 16], words[word + 17],
                            uintBitsToFloat(words[word + 18])));
}

// The result is centred on zero.
RoundedBox rounded_box_of_volume(QueryVolume volume) {
  return RoundedBox(matrix_of(volume.orientation), vec3(0), volume.extent - volume.radius,
                    volume.radius);
}

vec3 rounded_box_aabb_extent(RoundedBox bulk) {
  return mat3_abs(bulk.axes) * bulk.core + bulk.radius;
}
