require "digest"
require_relative "download"

module Rendler
  # Debian's cloud image, checked against its SHA-512.
  class Image
    def initialize(settings)
      @url = settings.image_url
      @pinned = settings.image_sha512
    end

    def save(path, ui)
      wanted = @pinned&.downcase || published_sha512
      ui.detail("Downloading #{@url}")
      Download.save(@url, path, ui: ui)
      found = Digest::SHA512.file(path).hexdigest
      raise Failure, "The SHA-512 of #{@url} is #{found}, not #{wanted}." unless found == wanted
      raise Failure, "#{@url} is not a qcow2 image." unless File.binread(path, 4) == "QFI\xFB".b
    rescue Failure => e
      raise Failure, "#{e}\nTry again, or set RENDLER_IMAGE_URL to another copy of the image."
    end

    private

    # Debian does not sign this list, so it is only as good as the connection.
    def published_sha512
      unless @url.start_with?("https:", "file:")
        raise Failure, "#{@url} is not https, so it needs RENDLER_IMAGE_SHA512."
      end

      folder, _, name = @url.rpartition("/")
      Download.read("#{folder}/SHA512SUMS")[/^(\h{128}) [ *]#{Regexp.escape(name)}$/, 1] or
        raise Failure, "#{folder}/SHA512SUMS does not list #{name}."
    end
  end
end
