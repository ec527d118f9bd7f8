creel_public_headers(creel)
